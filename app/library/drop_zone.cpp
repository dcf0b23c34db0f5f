#include "library/drop_zone.h"

#include "hub/names.h"
#include "shell/theme.h"
#include "widgets/elided_text.h"
#include "widgets/token_text.h"

#include <QDropEvent>
#include <QMimeData>
#include <QPainter>
#include <QRegularExpression>
#include <QUrl>

namespace lamella {
namespace {

/// The first file or Hub link; empty if there is none. Any shard or file of a model stands for it all.
QString modelDraggedIn(const QMimeData& dragged) {
    const QUrl url = dragged.urls().value(0);
    if (url.isLocalFile()) {
        return url.toLocalFile();
    }
    const auto id = url.isRelative() ? std::nullopt : hub::parseHubId(url.toString().toStdString());
    return id ? QString::fromStdString(id->text()) : QString();
}

/// Any JSON file that is not named as one of a model's.
bool isChatFile(const QString& path) {
    static const QRegularExpression ofModel(
        R"(/(\w*config|tokenizer|\w*tokens\w*|vocab|lamella|.*\.index)\.json$)");
    return path.endsWith(".json", Qt::CaseInsensitive) && !path.contains(ofModel);
}

} // namespace

DropZone::DropZone(QWidget& window) : QWidget(&window) {
    setObjectName("dropZone");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    window.setAcceptDrops(true);
    window.installEventFilter(this);
    hide();
}

bool DropZone::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::DragLeave || event->type() == QEvent::Drop) {
        hide();
    }
    if (event->type() != QEvent::DragEnter && event->type() != QEvent::DragMove &&
        event->type() != QEvent::Drop) {
        return false;
    }
    auto* drag = static_cast<QDropEvent*>(event);
    const QString name = modelDraggedIn(*drag->mimeData());
    if (name.isEmpty()) {
        return false;
    }
    // A file manager deletes the original after a drop that was accepted as a move.
    drag->setDropAction(drag->possibleActions().testFlag(Qt::CopyAction) ? Qt::CopyAction : Qt::LinkAction);
    drag->setAccepted(drag->dropAction() != Qt::MoveAction);
    if (drag->isAccepted() && event->type() == QEvent::Drop) {
        isChatFile(name) ? emit chatDropped(name) : emit modelDropped(name);
    } else if (drag->isAccepted()) {
        setAccessibleName((isChatFile(name) ? tr("Drop to import the chat in %1") : tr("Drop to open %1"))
                              .arg(visibleText(name.section('/', -1, -1, QString::SectionSkipEmpty))));
        setGeometry(parentWidget()->rect());
        raise();
        show();
    }
    return true;
}

void DropZone::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QColor veil = theme().window;
    veil.setAlpha(225);
    painter.fillRect(rect(), veil);
    const QRect frame = rect().adjusted(24, 24, -24, -24);
    painter.setPen(QPen(theme().accent, 2, Qt::DashLine));
    painter.drawRoundedRect(frame, 2 * cornerRadius, 2 * cornerRadius);
    drawElidedText(painter, frame.adjusted(24, 0, -24, 0), accessibleName(), textFont(22, QFont::DemiBold),
                   theme().text, Qt::ElideMiddle, Qt::AlignHCenter);
}

} // namespace lamella
