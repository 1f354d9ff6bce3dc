apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
spec:
  template:
    spec:
      containers:
        - name: antiphon
          env:
            - {name: ANTIPHON_GATEWAY_TLS_CERTIFICATE, value: /etc/antiphon/gateway/tls.crt}
            - {name: ANTIPHON_GATEWAY_TLS_PRIVATE_KEY, value: /etc/antiphon/gateway/tls.key}
          volumeMounts:
            - {name: gateway-tls, mountPath: /etc/antiphon/gateway, readOnly: true}
      volumes:
        - name: gateway-tls
          secret: {secretName: gateway-tls}
