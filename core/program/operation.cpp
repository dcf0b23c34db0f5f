#include "program/operation.h"

#include <algorithm>
#include <functional>

namespace lamella {
namespace {

struct UseCollector {
    Uses uses;

    void note(std::initializer_list<TensorId> reads, std::initializer_list<TensorId> writes) {
        for (const TensorId tensor : reads) {
            if (std::ranges::find(uses.writes, tensor) == uses.writes.end()) {
                uses.reads.push_back(tensor);
            }
        }
        uses.writes.insert(uses.writes.end(), writes);
    }

    void operator()(std::monostate /*nothing*/) {}
    void operator()(const op::Supply& supply) { note({}, {supply.out}); }
    void operator()(const op::Embed& embed) { note({}, {embed.out}); }
    void operator()(const op::RmsNorm& norm) { note({norm.in}, {norm.out}); }
    void operator()(const op::MatMul& product) { note({product.in}, {product.out}); }
    void operator()(const op::Rope& rope) { note({rope.in}, {rope.out}); }
    void operator()(const op::Store& store) { note({store.key, store.value}, {}); }
    void operator()(const op::Attend& attend) {
        note({attend.query}, {attend.scores, attend.pattern, attend.out});
    }
    void operator()(const op::Add& add) { note({add.left, add.right}, {add.out}); }
    void operator()(const op::SwiGlu& swiGlu) { note({swiGlu.gate, swiGlu.up}, {swiGlu.out}); }
    void operator()(const op::Edit& edit) { note({edit.in}, {edit.out}); }

    void operator()(const op::RotateAndStore& fused) {
        if (fused.norms) {
            std::ranges::for_each(*fused.norms, std::ref(*this));
        }
        (*this)(fused.query);
        (*this)(fused.key);
        (*this)(fused.store);
    }

    void operator()(const op::Projection& fused) {
        if (fused.norm) {
            (*this)(*fused.norm);
        }
        for (const op::MatMul& product : fused.products) {
            (*this)(product);
        }
        std::visit(*this, fused.finish);
    }
};

} // namespace

Uses usesOf(const Operation& operation) {
    UseCollector collector;
    std::visit(collector, operation);
    return std::move(collector.uses);
}

} // namespace lamella
