apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-service
spec:
  template:
    spec:
      containers:
        - name: antiphon
          env:
            - {name: ANTIPHON_GRPC_TLS_CERTIFICATE, value: /etc/antiphon/grpc/tls.crt}
            - {name: ANTIPHON_GRPC_TLS_PRIVATE_KEY, value: /etc/antiphon/grpc/tls.key}
            - {name: ANTIPHON_GRPC_TLS_AUTHORITY, value: /etc/antiphon/grpc/ca.crt}
          volumeMounts:
            - {name: grpc-tls, mountPath: /etc/antiphon/grpc, readOnly: true}
      volumes:
        - name: grpc-tls
          secret: {secretName: grpc-tls}
