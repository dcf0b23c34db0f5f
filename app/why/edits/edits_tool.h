#pragma once

#include <QWidget>

namespace lamella {

class ExportButton;
struct Workbench;

/// Makes edits on the left, and shows before and after on the right.
class EditsTool : public QWidget {
    Q_OBJECT

public:
    explicit EditsTool(Workbench& bench);

    QWidget* exportButton() const;

private:
    ExportButton* export_;
};

} // namespace lamella
