# For docker-compose.yml. A name stands for all its addresses, so a stage that is scaled is scraped in full.
global:
  scrape_interval: 10s
  evaluation_interval: 10s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: antiphon
    dns_sd_configs:
      - names: [gateway, thinker, talker, codec2wav, asr-scorer]
        type: A
        port: 9090
        refresh_interval: 10s
