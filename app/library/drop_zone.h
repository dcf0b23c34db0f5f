#pragma once

#include <QWidget>

namespace lamella {

/// Lets a model's file, folder or Hugging Face link, or a chat's file, be dropped anywhere on `window`, and
/// says so meanwhile.
class DropZone : public QWidget {
    Q_OBJECT

public:
    explicit DropZone(QWidget& window);

signals:
    /// A MODEL argument.
    void modelDropped(const QString& name);
    void chatDropped(const QString& path);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
};

} // namespace lamella
