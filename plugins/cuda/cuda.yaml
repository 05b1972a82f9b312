plugin: cuda
version: 0.1.0
opset: 1
provides:
  platform: cuda
  variants: [sm_75, sm_80, sm_86, sm_87, sm_88, sm_89, sm_90, sm_100, sm_103, sm_110, sm_120, sm_121]
