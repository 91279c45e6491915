fenceline_library(lifetime)
