#include "program/fusion.h"

#include <algorithm>
#include <span>

namespace lamella {
namespace {

std::vector<Operation> liveOperations(const Program& program) {
    std::vector<bool> needed(program.tensors.size());
    for (const Capture& capture : program.captures) {
        needed[capture.tensor] = true;
    }
    std::vector<Operation> live;
    for (std::size_t index = program.operations.size(); index-- > 0;) {
        const Operation& operation = program.operations[index];
        const Uses uses = usesOf(operation);
        if (std::holds_alternative<op::Store>(operation) ||
            std::ranges::any_of(uses.writes, [&](TensorId tensor) { return needed[tensor]; })) {
            for (const TensorId tensor : uses.reads) {
                needed[tensor] = true;
            }
            live.push_back(operation);
        }
    }
    std::ranges::reverse(live);
    return live;
}

/// Takes operations from the front of a list, as many at a time as can be fused.
class Fuser {
public:
    Fuser(std::span<const Operation> operations, const Program& program, DType cacheType)
        : rest_(operations), program_(program), cacheType_(cacheType) {}

    bool done() const { return rest_.empty(); }

    Operation take() {
        if (std::optional<op::Projection> projection = takeProjection()) {
            return std::move(*projection);
        }
        if (const std::optional<op::RotateAndStore> fused = peekRotateAndStore()) {
            skip(fused->norms ? 5 : 3);
            return *fused;
        }
        const Operation& plain = rest_.front();
        skip(1);
        return plain;
    }

private:
    template <class Plain>
    const Plain* peek(std::size_t ahead = 0) const {
        return ahead < rest_.size() ? std::get_if<Plain>(&rest_[ahead]) : nullptr;
    }

    void skip(std::size_t count) { rest_ = rest_.subspan(count); }

    std::optional<op::RotateAndStore> peekRotateAndStore() const {
        const auto* queryNorm = peek<op::RmsNorm>();
        const auto* keyNorm = peek<op::RmsNorm>(1);
        const std::size_t first = queryNorm != nullptr && keyNorm != nullptr ? 2 : 0;
        const auto* query = peek<op::Rope>(first);
        const auto* key = peek<op::Rope>(first + 1);
        const auto* store = peek<op::Store>(first + 2);
        if (query == nullptr || key == nullptr || store == nullptr || store->key != key->out) {
            return std::nullopt;
        }
        if (first == 0) {
            return op::RotateAndStore{{}, *query, *key, *store};
        }
        if (queryNorm->out != query->in || keyNorm->out != key->in) {
            return std::nullopt;
        }
        return op::RotateAndStore{std::array{*queryNorm, *keyNorm}, *query, *key, *store};
    }

    std::optional<op::Projection> takeProjection() {
        op::Projection projection;
        // Prefill would repeat the norm in every tile of the product.
        const auto* norm = program_.kind == PassKind::Decode ? peek<op::RmsNorm>() : nullptr;
        const auto* first = peek<op::MatMul>(norm == nullptr ? 0 : 1);
        if (first == nullptr || (norm != nullptr && (first->in != norm->out ||
                                                     norm->width != program_.tensors[norm->in].columns))) {
            return std::nullopt;
        }
        if (norm != nullptr) {
            projection.norm = *norm;
            skip(1);
        }
        const auto* product = first;
        while (product != nullptr && product->in == first->in && projection.products.size() < 3) {
            projection.products.push_back(*product);
            skip(1);
            product = peek<op::MatMul>();
        }
        takeFinish(projection);
        return projection;
    }

    void takeFinish(op::Projection& projection) {
        const auto produces = [&](std::initializer_list<TensorId> tensors) {
            return std::ranges::equal(projection.products, tensors, {}, &op::MatMul::out);
        };
        const auto* add = peek<op::Add>();
        const auto* swiGlu = peek<op::SwiGlu>();
        // Decode's workgroup holds a rotary pair, but not the whole head that a norm or a quantised block
        // needs.
        const auto rotate = program_.kind == PassKind::Decode && !isQuantised(cacheType_)
                                ? peekRotateAndStore()
                                : std::nullopt;
        if (add != nullptr && produces({add->right})) {
            projection.finish = *add;
            skip(1);
        } else if (swiGlu != nullptr && produces({swiGlu->gate, swiGlu->up})) {
            projection.finish = *swiGlu;
            skip(1);
        } else if (rotate && !rotate->norms &&
                   produces({rotate->query.in, rotate->key.in, rotate->store.value})) {
            projection.finish = *rotate;
            skip(3);
        }
    }

    std::span<const Operation> rest_;
    const Program& program_;
    DType cacheType_;
};

} // namespace

Program fuse(Program program, DType cacheType) {
    const std::vector<Operation> live = liveOperations(program);
    program.operations.clear();
    for (Fuser fuser(live, program, cacheType); !fuser.done();) {
        program.operations.push_back(fuser.take());
    }
    return program;
}

} // namespace lamella
