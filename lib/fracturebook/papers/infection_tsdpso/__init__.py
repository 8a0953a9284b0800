"""The audit of the fracture-related infection paper. This imports nothing, so that `parameters` loads quickly."""
