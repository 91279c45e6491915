# glslc leaves the spaces in DEPFILE's paths unescaped, and a build that misreads them compiles the shader every time.
file(READ "${DEPFILE}" rule)
string(REPLACE " " "\\ " rule "${rule}")
string(REGEX REPLACE "\\\\ (/|[A-Za-z]:)" " \\1" rule "${rule}") # the paths are absolute, so these spaces separate them
file(WRITE "${DEPFILE}" "${rule}")
