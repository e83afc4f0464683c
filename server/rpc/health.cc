#include "server/rpc/health.h"

#include <grpc/grpc.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/server.h>
#include <grpcpp/server_context.h>

#include <string_view>
#include <utility>

#include "wayline/v1/admin.grpc.pb.h"
#include "wayline/v1/maps.grpc.pb.h"
#include "wayline/v1/paths.grpc.pb.h"
#include "wayline/v1/seekers.grpc.pb.h"
#include "wayline/v1/watch.grpc.pb.h"

namespace wayline::server {
namespace {

// Outside any lock: gRPC may destroy the call's interceptors before this returns.
void EndAndRelease(grpc_call* call) {
  grpc_call_cancel_with_status(call, GRPC_STATUS_UNAVAILABLE, "the server is stopping", nullptr);
  grpc_call_unref(call);
}

}  // namespace

void ReportServicesHealthy(grpc::Server& server) {
  for (const char* name :
       {v1::AdminService::service_full_name(), v1::MapService::service_full_name(),
        v1::PathService::service_full_name(), v1::SeekerService::service_full_name(),
        v1::WatchService::service_full_name()}) {
    server.GetHealthCheckService()->SetServingStatus(name, true);
  }
}

class BuiltInCalls::TrackedCall : public grpc::experimental::Interceptor {
 public:
  TrackedCall(BuiltInCalls& calls, grpc::ServerContextBase& context)
      : calls_(calls), context_(context) {}
  ~TrackedCall() override { calls_.Remove(call_); }

  void Intercept(grpc::experimental::InterceptorBatchMethods* methods) override {
    using grpc::experimental::InterceptionHookPoints;
    // The context has no call before this point.
    if (methods->QueryInterceptionHookPoint(InterceptionHookPoints::POST_RECV_INITIAL_METADATA)) {
      call_ = context_.c_call();
      calls_.Add(call_);
    }
    methods->Proceed();
  }

 private:
  BuiltInCalls& calls_;
  grpc::ServerContextBase& context_;
  grpc_call* call_ = nullptr;
};

class BuiltInCalls::Tracker : public grpc::experimental::ServerInterceptorFactoryInterface {
 public:
  explicit Tracker(BuiltInCalls& calls) : calls_(calls) {}

  grpc::experimental::Interceptor* CreateServerInterceptor(
      grpc::experimental::ServerRpcInfo* call) override {
    const std::string_view method = call->method() != nullptr ? call->method() : "";
    if (method != "/grpc.health.v1.Health/Watch" && !method.starts_with("/grpc.reflection.")) {
      return nullptr;
    }
    return new TrackedCall(calls_, *call->server_context());
  }

 private:
  BuiltInCalls& calls_;
};

std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface> BuiltInCalls::MakeTracker() {
  return std::make_unique<Tracker>(*this);
}

void BuiltInCalls::Add(grpc_call* call) {
  std::unique_lock lock(mutex_);
  if (!ended_) {
    if (open_.insert(call).second) grpc_call_ref(call);
    return;
  }
  lock.unlock();
  grpc_call_ref(call);
  EndAndRelease(call);
}

void BuiltInCalls::Remove(grpc_call* call) {
  std::unique_lock lock(mutex_);
  if (open_.erase(call) == 0) return;
  lock.unlock();
  grpc_call_unref(call);
}

void BuiltInCalls::EndStreams() {
  std::unique_lock lock(mutex_);
  ended_ = true;
  const std::set<grpc_call*> calls = std::exchange(open_, {});
  lock.unlock();
  for (grpc_call* call : calls) EndAndRelease(call);
}

}  // namespace wayline::server
