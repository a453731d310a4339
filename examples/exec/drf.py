"""Answers drf.share and drf.job_order for schedkern, and declines the rest.

    schedkern check --exec 'python3 examples/exec/drf.py'
"""

import json
import sys


def dominant_share(total, allocated):
    share, dominant = 0.0, ""
    scalars = sorted(name for name in total if name not in ("cpu", "memory"))
    for name in ["cpu", "memory", *scalars]:
        held, capacity = float(allocated.get(name, 0)), float(total.get(name, 0))
        ratio = held / capacity if capacity != 0 else float(held != 0)
        if ratio > share:
            share, dominant = ratio, name
    return share, dominant


def answer(kernel, given):
    if kernel == "drf.share":
        share, dominant = dominant_share(given["total"], given["allocated"])
        return {"share": share, "dominant": dominant}
    if kernel == "drf.job_order":
        left, _ = dominant_share(given["total"], given["left"])
        right, _ = dominant_share(given["total"], given["right"])
        return {"order": (left > right) - (left < right)}
    return {"error": "unsupported"}


for line in sys.stdin.buffer:
    case = json.loads(line)
    out = answer(case["kernel"], case["in"])
    print(json.dumps({"kernel": case["kernel"], "id": case["id"], "out": out}), flush=True)
