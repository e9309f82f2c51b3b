int threads() { return 512; }
extern const int Threads = 512;
