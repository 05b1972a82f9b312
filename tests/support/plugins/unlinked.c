// A plugin whose vendor library is missing.
#include <opdock/opdock.h>

od_status missing_vendor_function(const od_api* api, od_registrar* registrar);

od_status od_plugin_open(const od_api* api, od_registrar* registrar) {
  return missing_vendor_function(api, registrar);
}
