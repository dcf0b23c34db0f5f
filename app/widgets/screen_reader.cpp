#include "widgets/screen_reader.h"

#include <QAccessibleWidget>
#include <QApplication>
#include <QComboBox>
#include <QTextDocumentFragment>

namespace lamella {
namespace {

constexpr const char* announcerName = "announcer";

/// A hidden child that stands for `text`.
void speakThrough(QWidget& host, const QString& name, const QString& text, QAccessible::Event kind) {
    auto* voice = host.findChild<QWidget*>(name, Qt::FindDirectChildrenOnly);
    if (voice == nullptr) {
        voice = new QWidget(&host);
        voice->setObjectName(name);
        voice->hide();
    }
    voice->setAccessibleName(text);
    QAccessibleEvent event(voice, kind);
    QAccessible::updateAccessibility(&event);
}

QAccessibleInterface* announcerInterface(const QString& /*className*/, QObject* object) {
    return object->objectName() == announcerName
               ? new QAccessibleWidget(qobject_cast<QWidget*>(object), QAccessible::Notification)
               : nullptr;
}

QString spokenTooltip(const QWidget& widget) {
    const QString tooltip = widget.toolTip();
    // On Linux a combo box reports its value in place of its name.
    QStringList lines{
        qobject_cast<const QComboBox*>(&widget) != nullptr ? widget.accessibleName() : QString(),
        Qt::mightBeRichText(tooltip) ? QTextDocumentFragment::fromHtml(tooltip).toPlainText() : tooltip};
    lines.removeAll(QString());
    return lines.join('\n');
}

} // namespace

void speakPart(QWidget& host, const QString& text) {
    // Two take turns, because Orca is silent when the focus comes to where it already is.
    constexpr const char* turn = "usesSecondVoice";
    const bool isSecond = !host.property(turn).toBool();
    host.setProperty(turn, isSecond);
    speakThrough(host, isSecond ? "secondVoice" : "firstVoice", text, QAccessible::Focus);
}

void announce(QWidget& source, const QString& text) {
    QAccessible::installFactory(announcerInterface);
    speakThrough(source, announcerName, text, QAccessible::ObjectShow);
}

SpokenTooltips::SpokenTooltips(QObject* parent) : QObject(parent) {
    qApp->installEventFilter(this);
}

bool SpokenTooltips::eventFilter(QObject* watched, QEvent* event) {
    constexpr const char* given = "spokenTooltip";
    if (event->type() != QEvent::Show && event->type() != QEvent::ToolTipChange) {
        return false;
    }
    auto* widget = qobject_cast<QWidget*>(watched);
    if (widget != nullptr && widget->accessibleDescription() == widget->property(given).toString()) {
        if (const QString text = spokenTooltip(*widget); text != widget->accessibleDescription()) {
            widget->setProperty(given, text);
            widget->setAccessibleDescription(text);
        }
    }
    return false;
}

} // namespace lamella
