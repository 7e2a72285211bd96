# Stateless replicas on one snapshot file, with feedback in PostgreSQL.
# Change the three lines marked "yours". docs/deployment.md has the steps.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: docent
spec:
  replicas: 2
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: { app.kubernetes.io/name: docent }
  template:
    metadata:
      labels: { app.kubernetes.io/name: docent }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # More than the shutdown delay and the 70 seconds that requests in flight may take.
      terminationGracePeriodSeconds: 80
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: docent }
      containers:
        - name: docent
          image: registry.example.com/docs:1 # yours: Docent's image, with /docs.docent added
          args:
            - serve
            - /docs.docent
            - --http=0.0.0.0:8080
            - --metrics=0.0.0.0:9090
            - --public-url=https://docs.example.com # yours
            - --trusted-proxy=10.0.0.0/8 # yours: the addresses of the ingress
            - --rate=50/s
            - --shutdown-delay=5s
            - --log-format=json
            - --feedback
          env:
            - name: DOCENT_FEEDBACK_DSN
              valueFrom:
                secretKeyRef: { name: docent-feedback, key: dsn }
          ports:
            - { name: http, containerPort: 8080 }
            - { name: metrics, containerPort: 9090 }
          # The kubelet asks by the pod's IP address, which these two routes allow as a Host.
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 10
            timeoutSeconds: 5
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
apiVersion: v1
kind: Service
metadata:
  name: docent
spec:
  selector: { app.kubernetes.io/name: docent }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: docent
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: docent }
