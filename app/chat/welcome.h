#pragma once

#include "session/model.h"

#include <QScrollArea>
#include <QStringList>

namespace lamella {

/// The model's own prompts, or else one that small models get wrong for a reason that can be found.
QStringList promptsFor(const Model& model);

/// What an empty chat shows: the model's description, and prompts to click.
class Welcome : public QScrollArea {
    Q_OBJECT

public:
    explicit Welcome(QWidget* parent = nullptr);

    void setModel(const Model& model);

signals:
    void promptChosen(const QString& prompt);
};

} // namespace lamella
