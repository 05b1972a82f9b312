// The ONNX importer, libopdock_onnx.so.
//
// Each function records a model's inputs, nodes and outputs in the graph of `scope`, which comes
// from `graph_new`. OD_UNSUPPORTED names everything in the model that opdock cannot run. After any
// error, the graph is good only for releasing.
#ifndef OPDOCK_ONNX_H
#define OPDOCK_ONNX_H

#include "opdock/c/types.h"

// The last opset whose changes the importer follows.
#define OD_ONNX_NEWEST_OPSET 26

#ifdef __cplusplus
extern "C" {
#endif

// Weights are copied, so the files are free to change once this returns.
__attribute__((visibility("default"))) od_status od_onnx_import_file(const od_context* scope,
                                                                     const char* path);

// External data is refused, since there is no folder to find it in.
__attribute__((visibility("default"))) od_status od_onnx_import_bytes(const od_context* scope,
                                                                      const void* bytes,
                                                                      size_t size);

#ifdef __cplusplus
}
#endif

#endif
