// Sizes and the stack of configurations change while a coroutine is suspended.
// FLAGS: -std=c++20
#include <coroutine>

struct Task {
  struct promise_type {
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
};

static __global__ void later() {}
static __global__ void first(int) {}
static __global__ void second(int) {}

static Task byReference(int &threads) {
  co_await std::suspend_always{};
  later<<<1, threads>>>();
}
Task small() { first<<<1, 32>>>((co_await std::suspend_always{}, 0)); }
Task large() { second<<<1, 64>>>((co_await std::suspend_always{}, 0)); }

int main() {
  int threads = 32;
  Task task = byReference(threads);
  threads = 64;
  task.handle.resume();

  Task a = small(), b = large();
  a.handle.resume();
  b.handle.resume();
}
