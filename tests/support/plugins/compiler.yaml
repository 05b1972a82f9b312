plugin: compiler
version: 1.0.0
opset: 1
claims: {platform: cpu, priority: 70}
