#!/bin/sh
# A campaign as a Slurm array, one shard for each task. Submit it from a folder that
# all nodes share, with schedkern on the PATH. Its arguments go to schedkern fuzz:
#
#   sbatch fuzz-array.sh --exec ./serve-cases --seed 1 --count 1000000
#
# Task I writes findings/I and the report findings/I.json. To run some tasks again,
# say how many shards there are: SHARDS=16 sbatch --array=3,7 fuzz-array.sh ...
#
#SBATCH --job-name=schedkern-fuzz
#SBATCH --array=0-15
#SBATCH --cpus-per-task=2
#SBATCH --mem=1G
#SBATCH --time=4:00:00
#SBATCH --requeue
#SBATCH --output=schedkern-fuzz-%A_%a.log
set -eu

shard=${SLURM_ARRAY_TASK_ID:?submit this script with sbatch}
if [ -z "${SHARDS:-}" ] && [ "$SLURM_ARRAY_TASK_MAX" -ne $((SLURM_ARRAY_TASK_COUNT - 1)) ]; then
	echo "the array must run from 0 with no gaps, unless SHARDS is set" >&2
	exit 2
fi
mkdir -p findings
exec schedkern fuzz "$@" --shard "$shard/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" \
	--workers "$SLURM_CPUS_PER_TASK" --out "findings/$shard" --json >"findings/$shard.json"
