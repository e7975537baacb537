"""A SavedModel that TF Serving can serve as it is."""
