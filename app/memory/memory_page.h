#pragma once

#include "engine/replies.h"

#include <QWidget>

#include <memory>
#include <optional>

namespace lamella {

/// What a model's shape and a workload do to a memory budget. It works with no model open.
class MemoryPage : public QWidget {
public:
    explicit MemoryPage(QWidget* parent = nullptr);
    ~MemoryPage() override;

    void setModel(std::optional<OpenModel> model);
    /// Cheap enough to call for every token.
    void setUse(const MemoryUse& use);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace lamella
