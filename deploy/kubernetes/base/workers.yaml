# No liveness probes: a worker restarts its own processes, and outwaits a server that is away.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  selector:
    matchLabels: {app: worker}
  template:
    metadata:
      labels: {app: worker}
    spec:
      containers:
        - name: newsloom
          args: [worker, --queues, "extract,fuse,cohere,group"]
          readinessProbe:
            exec:
              command: [newsloom, health, --worker]
            periodSeconds: 30
            timeoutSeconds: 20
          # It starts a process for each core of the limit, if there are 1.5 GiB for each.
          resources:
            requests: {cpu: "4", memory: 6Gi}
            limits: {cpu: "4", memory: 8Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fetcher
spec:
  replicas: 1
  selector:
    matchLabels: {app: fetcher}
  template:
    metadata:
      labels: {app: fetcher}
    spec:
      containers:
        - name: newsloom
          args: [worker, --queues, fetch]
          readinessProbe:
            exec:
              command: [newsloom, health, --worker]
            periodSeconds: 30
            timeoutSeconds: 20
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 2Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: trainer
spec:
  selector:
    matchLabels: {app: trainer}
  template:
    metadata:
      labels: {app: trainer}
    spec:
      containers:
        - name: newsloom
          args: [worker, --queues, train]
          readinessProbe:
            exec:
              command: [newsloom, health, --worker]
            periodSeconds: 30
            timeoutSeconds: 20
          resources:
            requests: {cpu: "4", memory: 8Gi}
            limits: {cpu: "4", memory: 16Gi}
