// The ONNX importer, libopdock_onnx.so.
//
// Each import records a model's inputs, nodes and outputs in the graph of `scope`, which comes
// from `graph_new`. OD_UNSUPPORTED names everything in the model that opdock cannot run. After any
// error, the graph is good only for releasing.
#ifndef OPDOCK_ONNX_H
#define OPDOCK_ONNX_H

#include "opdock/c/support.h"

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

// Visits each node of a model with how it would run on a platform, as `check_graph` does. What is
// not supported is no error: its `how` is OD_HOW_NONE. A refused input or weight counts as a node.
__attribute__((visibility("default"))) od_status
od_onnx_check_file(const od_context* context, const char* path, const char* platform,
                   void (*visit)(void* user, const od_node_support* node), void* user);

__attribute__((visibility("default"))) od_status
od_onnx_check_bytes(const od_context* context, const void* bytes, size_t size, const char* platform,
                    void (*visit)(void* user, const od_node_support* node), void* user);

#ifdef __cplusplus
}
#endif

#endif
