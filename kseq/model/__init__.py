"""The architecture: config, presets and the layers of the encoder and the decoder."""
