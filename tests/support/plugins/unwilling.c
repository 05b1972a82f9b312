// A plugin that fails when it is opened.
#include <opdock/opdock.h>

od_status od_plugin_open(const od_api* api, od_registrar* registrar) {
  (void)registrar;
  return api->error_new(OD_FAILED, "no driver is installed");
}
