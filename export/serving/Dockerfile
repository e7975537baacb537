# An image with the model inside:
#   docker build --build-context model=dist/saved_model -t translator export/serving
FROM tensorflow/serving:2.20.0

COPY models.config batching.config /config/
COPY --from=model . /models/kseq/

ENTRYPOINT ["tensorflow_model_server", \
    "--port=8500", \
    "--rest_api_port=8501", \
    "--model_config_file=/config/models.config", \
    "--enable_batching=true", \
    "--batching_parameters_file=/config/batching.config"]
