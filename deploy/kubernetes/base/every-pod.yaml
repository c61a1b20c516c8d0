# A patch for every Deployment. Its pods meet the "restricted" Pod Security Standard.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      automountServiceAccountToken: false
      # They would set variables that begin with NEWSLOOM_.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: newsloom
          image: newsloom-cpu
          env:
            - name: NEWSLOOM_BROKER_URL
              valueFrom:
                secretKeyRef: {name: newsloom, key: broker-url}
            - name: NEWSLOOM_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: newsloom, key: database-url}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
