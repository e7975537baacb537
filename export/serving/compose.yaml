# The stock server, watching a folder of versions: exporting again updates it while it runs.
services:
  kseq:
    image: tensorflow/serving:2.20.0
    entrypoint: tensorflow_model_server
    command:
      - --port=8500
      - --rest_api_port=8501
      - --model_config_file=/config/models.config
      - --enable_batching=true
      - --batching_parameters_file=/config/batching.config
    ports:
      - 127.0.0.1:8500:8500 # gRPC
      - 127.0.0.1:8501:8501 # REST
    volumes:
      - ${KSEQ_SAVED_MODEL:-../../dist/saved_model}:/models/kseq:ro
      - .:/config:ro
