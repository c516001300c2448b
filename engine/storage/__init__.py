"""Results on disk: a manifest and Parquet parts."""
