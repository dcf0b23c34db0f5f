#include "fuzz/targets/mutator.h"

#include <sys/time.h>

#include <csignal>
#include <cstdlib>
#include <ctime>

// libFuzzer's hooks, for the target that LAMELLA_FUZZ_TARGET names. `./run fuzz` sets it all up.
namespace {

using namespace lamella::fuzz;

const Target& chosenTarget() {
    static const Target& target = targetNamed(std::getenv("LAMELLA_FUZZ_TARGET"));
    return target;
}

/// In processor time, which a busy machine does not stretch. 0 disarms it.
void abortAfter(int seconds) {
    const itimerval limit{.it_value = {.tv_sec = seconds}};
    setitimer(ITIMER_PROF, &limit, nullptr);
}

} // namespace

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

extern "C" int LLVMFuzzerInitialize(int*, char***) {
    std::signal(SIGPROF, [](int) { std::abort(); });
    std::filesystem::create_directories("corpus");
    std::filesystem::create_directories("scratch");
    int number = 0;
    for (const Parts& seed : chosenTarget().seeds) {
        place(fmt::format("corpus/seed-{}", ++number), seed.joined());
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    // The sanitizers make the parsers about thirty times slower.
    abortAfter(60);
    chosenTarget().run({reinterpret_cast<const char*>(data), size}, "scratch");
    abortAfter(0);
    static const int seconds = std::atoi(std::getenv("LAMELLA_FUZZ_SECONDS"));
    if (std::clock() / CLOCKS_PER_SEC >= seconds) {
        // libFuzzer's own limit is on the wall clock. It takes this signal as a request to finish.
        std::raise(SIGUSR1);
    }
    return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room,
                                               unsigned seed) {
    static Mutator mutator(chosenTarget());
    if (seed % 8 == 0) {
        return LLVMFuzzerMutate(data, size, room);
    }
    const std::string changed = mutator.mutate({reinterpret_cast<const char*>(data), size}, seed);
    return changed.copy(reinterpret_cast<char*>(data), room);
}
