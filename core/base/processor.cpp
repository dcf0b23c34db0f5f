#include "base/processor.h"

#include "base/arithmetic.h"

#include <fmt/format.h>

#include <sched.h>
#ifdef __x86_64__
#include <cpuid.h>
#else
#include <asm/hwcap.h>
#include <sys/auxv.h>
#endif

#include <algorithm>
#include <fstream>
#include <set>

namespace lamella {

ProcessorFeatures processorFeatures() {
#ifdef __x86_64__
    const auto has = [](unsigned subleaf, std::size_t word, unsigned bit) {
        unsigned words[4] = {};
        __get_cpuid_count(7, subleaf, &words[0], &words[1], &words[2], &words[3]);
        return (words[word] & bit) != 0;
    };
    return {.byteDot = has(1, 0, bit_AVXVNNI),
            .wideByteDot = has(0, 2, bit_AVX512VNNI),
            .bfloatDot = has(1, 0, bit_AVX512BF16)};
#else
    return {.byteDot = (::getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0};
#endif
}

std::string processorName() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
        if (const std::size_t colon = line.find(": ");
            line.starts_with("model name") && colon != std::string::npos) {
            return line.substr(colon + 2, line.find_last_not_of(' ') - colon - 1);
        }
    }
    return "Processor";
}

std::uint32_t usableCores() {
    cpu_set_t allowed{};
    ::sched_getaffinity(0, sizeof allowed, &allowed);
    // A core is known by the first of its threads.
    std::set<int> cores;
    for (int thread = 0; thread < CPU_SETSIZE; ++thread) {
        if (int first = 0; CPU_ISSET(thread, &allowed)) {
            std::ifstream siblings(
                fmt::format("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", thread));
            cores.insert(siblings >> first ? first : thread);
        }
    }
    std::uint64_t quota = 0;
    std::uint64_t period = 0;
    const bool limited = static_cast<bool>(std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period);
    return std::max<std::uint32_t>(1, limited ? std::min<std::uint64_t>(cores.size(), ceilDiv(quota, period))
                                              : cores.size());
}

} // namespace lamella
