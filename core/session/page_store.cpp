#include "session/page_store.h"

namespace lamella {
namespace {

struct SpreadPage final : Page {
    /// By stage.
    std::vector<std::shared_ptr<Page>> parts;
};

} // namespace

std::shared_ptr<Page> PageStore::newPage() {
    if (freed_.empty()) {
        auto page = std::make_unique<SpreadPage>();
        for (const Stage& stage : stages_) {
            page->parts.emplace_back(stage.backend().allocatePage());
        }
        // Room for every page, so that freeing one cannot fail.
        freed_.reserve(count_ + 1);
        freed_.push_back(std::move(page));
        ++count_;
    }
    Page* page = freed_.back().release();
    freed_.pop_back();
    return {page, [this](Page* unused) {
                freed_.emplace_back(unused);
                dropFreed();
            }};
}

std::shared_ptr<Page> PageStore::copyOf(const Page& page) {
    std::shared_ptr<Page> copy = newPage();
    for (std::size_t stage = 0; stage < stages_.size(); ++stage) {
        stages_[stage].backend().copyPage(*partOf(page, stage), *partOf(*copy, stage));
    }
    return copy;
}

const std::shared_ptr<Page>& PageStore::partOf(const Page& page, std::size_t stage) {
    return static_cast<const SpreadPage&>(page).parts[stage];
}

std::shared_ptr<void> PageStore::keepFreed() {
    ++keepers_;
    return {nullptr, [this](void*) {
                --keepers_;
                dropFreed();
            }};
}

void PageStore::dropFreed() {
    if (keepers_ == 0) {
        count_ -= freed_.size();
        freed_.clear();
    }
}

} // namespace lamella
