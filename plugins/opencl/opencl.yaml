plugin: opencl
version: 0.1.0
opset: 1
provides: {platform: opencl}
# A device that lacks float64 declines the calls that need it.
