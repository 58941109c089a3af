# For a server whose --http address is not loopback, and so has TLS. authority.pem is the `certificate` of any access
# file, and keys/authority.pem in the store. It is no secret.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: simyard
    scheme: https
    tls_config: {ca_file: authority.pem, server_name: simyard-server}
    static_configs:
      - targets: ["simyard:7421"]
