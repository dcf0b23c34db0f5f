#pragma once

#include <QString>

#include <functional>

class QWidget;

// Each returns at once. `take` is given the chosen path, unless `parent` is gone by then.

namespace lamella {

using TakePath = std::function<void(const QString& path)>;

void askWhatToRead(QWidget* parent, const QString& title, const QString& filter, const TakePath& take);
/// A name that is typed with no suffix gets that of `suggestedPath`, which may be a bare name.
void askWhereToWrite(QWidget* parent, const QString& title, const QString& filter,
                     const QString& suggestedPath, const TakePath& take);

} // namespace lamella
