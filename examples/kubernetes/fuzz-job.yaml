# A campaign in 16 shards. The image must hold schedkern and your program: see the
# Dockerfile. The claim must be ReadWriteMany. Each shard has its own folder there.
apiVersion: batch/v1
kind: Job
metadata:
  name: schedkern-fuzz
spec:
  completionMode: Indexed
  completions: 16 # also in --shard below
  parallelism: 16
  # A shard that ends in an error is tried once more. The others always go on.
  backoffLimitPerIndex: 1
  podFailurePolicy:
    rules:
      # A pod that is preempted or evicted starts its shard again, however often.
      - action: Ignore
        onPodConditions:
          - {type: DisruptionTarget, status: "True"}
      # A finding would only be found again.
      - action: FailIndex
        onExitCodes: {containerName: fuzz, operator: In, values: [1]}
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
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
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: findings, mountPath: /findings}
      volumes:
        - name: findings
          persistentVolumeClaim: {claimName: schedkern-findings}
