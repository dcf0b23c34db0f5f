#pragma once

#include "engine/replies.h"

#include <QWidget>

#include <optional>

namespace lamella {

/// What the open model holds right now, along the bottom of the window.
class MemoryBar : public QWidget {
public:
    explicit MemoryBar(QWidget* parent = nullptr);

    void setModel(std::optional<OpenModel> model);
    /// Cheap enough to call for every token.
    void setUse(const MemoryUse& use);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::optional<OpenModel> model_;
    MemoryUse use_;
};

} // namespace lamella
