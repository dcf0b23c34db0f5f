#pragma once

#include "backend/backend.h"
#include "backend/cpu/host_weights.h"

namespace lamella::cpu {

/// The memory of a page that the processor's back end allocated.
std::byte* bytesOf(const Page& page);

/// One run of a program: all that its operations work with.
struct Pass {
    const Program& program;
    const PassLayout& layout;
    const PassInput& input;
    const CacheShape& cache;
    const HostWeights& weights;
    const Kernels& kernels;
    bool exact;
    ThreadPool& pool;
    std::byte* scratch;
    std::byte* results;
    const std::stop_token& stop;

    std::uint32_t rows() const { return static_cast<std::uint32_t>(input.rows.size()); }
    std::uint32_t columnsOf(TensorId id) const { return program.tensors[id].columns; }

    template <class Element>
    Element* scratchAt(std::uint64_t offset) const {
        return reinterpret_cast<Element*>(scratch + offset);
    }

    /// Starts at null for a tensor that is nowhere.
    Rows<float> tensor(TensorId id) const;
    const std::byte** pageTable(std::uint32_t sequence) const {
        return scratchAt<const std::byte*>(layout.tablesOffset) +
               std::size_t{sequence} * layout.pagesPerTable;
    }

    /// Runs `task(index)` on the pool, and throws Cancelled if a stop was requested.
    template <class Task>
    void inParallel(std::uint32_t count, const Task& task) const {
        pool.run(count, [&stop = stop, task](std::uint32_t index) {
            if (!stop.stop_requested()) {
                task(index);
            }
        });
        if (stop.stop_requested()) {
            throw Cancelled();
        }
    }

    template <class Task>
    void forEachRow(const Task& task) const {
        constexpr std::uint32_t rowsATask = 4;
        inParallel(ceilDiv(rows(), rowsATask), [&](std::uint32_t index) {
            for (std::uint32_t row = index * rowsATask; row < std::min(rows(), (index + 1) * rowsATask);
                 ++row) {
                task(row);
            }
        });
    }
};

/// What a product's input is rounded to: F32 where it is not, and Q8_0 for `Rounding::Byte`.
DType operandTypeFor(const Kernels& kernels, bool exact, PassKind kind, std::uint32_t rows, DType weights);

void runPass(const Pass& pass);
/// The products of `projection`, and its finish if that is a sum or a gate. Threads that are done fetch the
/// weights of `next`, which may be null.
void runProducts(const Pass& pass, const op::Projection& projection, const op::Projection* next);
void runAttention(const Pass& pass, const op::Attend& attend);

} // namespace lamella::cpu
