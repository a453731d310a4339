# A campaign in 16 shards. The image must hold schedkern and your program, and the
# claim must be ReadWriteMany. Each shard has its own folder there.
apiVersion: batch/v1
kind: Job
metadata:
  name: schedkern-fuzz
spec:
  completionMode: Indexed
  completions: 16
  parallelism: 16
  # A finding fails its shard. Do not retry it, and let the others finish.
  backoffLimitPerIndex: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: fuzz
          image: registry.example.com/my-scheduler-fuzz:latest
          command: [sh, -c]
          args:
            - >-
              exec schedkern fuzz --exec ./serve-cases --seed 1 --count 1000000
              --shard "$JOB_COMPLETION_INDEX/16" --out "/findings/$JOB_COMPLETION_INDEX"
          resources:
            limits: {cpu: "2", memory: 1Gi}
          volumeMounts:
            - {name: findings, mountPath: /findings}
      volumes:
        - name: findings
          persistentVolumeClaim: {claimName: schedkern-findings}
