apiVersion: 1
providers:
  - name: antiphon
    type: file
    options:
      path: /etc/grafana/provisioning/dashboards
