"""Whether a folder's rows come out the same when a sample of them is made again."""
