# On its pod's loopback: kubectl -n newsloom port-forward deployment/flower 5555
apiVersion: apps/v1
kind: Deployment
metadata:
  name: flower
spec:
  replicas: 1
  selector:
    matchLabels: {app: flower}
  template:
    metadata:
      labels: {app: flower}
    spec:
      containers:
        - name: newsloom
          args: [flower]
          env:
            - name: NEWSLOOM_FLOWER_PASSWORD
              valueFrom:
                secretKeyRef: {name: newsloom, key: flower-password}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1Gi}
