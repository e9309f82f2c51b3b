#pragma once
constexpr int Threads = 128;
