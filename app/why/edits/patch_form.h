#pragma once

#include "analysis/patching.h"

#include <QWidget>

#include <array>

class QLineEdit;

namespace lamella {

class GrowingText;
struct Inspection;

/// The clean prompt and the corrupted one, each with the answer that it should lead to.
class PatchForm : public QWidget {
    Q_OBJECT

public:
    struct Side {
        QString prompt;
        QString answer;

        bool operator==(const Side&) const = default;
    };
    using Sides = std::array<Side, 2>;

    PatchForm();

    Sides sides() const;
    void setSides(const Sides& sides);
    /// Long prompts show whole while they are edited, and give the room to the maps once those are made.
    void setRoomy(bool isRoomy);
    /// Throws an Error that says what to mend.
    PatchTask task(const Model& model) const;

    /// A pair that the model can tell apart.
    static Sides exampleFor(const Model& model);
    /// The chat up to the inspected token on both sides, for the user to corrupt.
    static Sides sidesFrom(const Inspection& inspection);

signals:
    void changed();

private:
    std::array<GrowingText*, 2> prompts_{};
    std::array<QLineEdit*, 2> answers_{};
};

} // namespace lamella
