#pragma once

#include "analysis/needle_grid.h"

#include <QWidget>

class QComboBox;

namespace lamella {

/// The fields that set a NeedleGrid. Lengths and depths can be picked or typed.
class NeedleControls : public QWidget {
    Q_OBJECT

public:
    NeedleControls();

    /// Offers lengths that suit the model.
    void setModel(const ModelSpec& spec);
    void setGrid(const NeedleGrid& grid);
    /// Throws an Error for a field that cannot be read.
    NeedleGrid grid() const;

signals:
    /// By the user.
    void changed();

private:
    QComboBox* facts_;
    QComboBox* lengths_;
    QComboBox* depths_;
    QComboBox* trials_;
};

} // namespace lamella
