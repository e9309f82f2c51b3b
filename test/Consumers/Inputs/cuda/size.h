constexpr int Threads = 128;
