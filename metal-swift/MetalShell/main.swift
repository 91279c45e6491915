// A window for whichever Fenceline program is linked in. All that it knows of the engine is bridge.h.
import AppKit

@MainActor
final class ShellDelegate: NSObject, NSApplicationDelegate {
    private let view = MetalView(frame: NSRect(x: 0, y: 0, width: 1280, height: 720))
    private var window: NSWindow?

    func applicationDidFinishLaunching(_ notification: Notification) {
        let window = NSWindow(
            contentRect: view.frame,
            styleMask: [.titled, .closable, .miniaturizable, .resizable],
            backing: .buffered,
            defer: false)
        window.title = "Fenceline"
        window.isReleasedWhenClosed = false
        window.contentView = view
        window.makeFirstResponder(view)
        window.center()
        self.window = window

        engine_set_arguments(CommandLine.argc, CommandLine.unsafeArgv)
        guard view.start() else { exit(engine_shutdown()) }
        NSApp.mainMenu = makeMenu()
        window.makeKeyAndOrderFront(nil)
        NSApp.activate()
    }

    func applicationShouldTerminateAfterLastWindowClosed(_ sender: NSApplication) -> Bool {
        return true
    }

    func applicationWillTerminate(_ notification: Notification) {
        view.stop()
        // AppKit would always exit with 0.
        exit(engine_shutdown())
    }

    private func makeMenu() -> NSMenu {
        let commands = NSMenu()
        commands.addItem(withTitle: "Quit", action: #selector(NSApplication.terminate(_:)), keyEquivalent: "q")
        let item = NSMenuItem()
        item.submenu = commands
        let bar = NSMenu()
        bar.addItem(item)
        return bar
    }
}

MainActor.assumeIsolated {
    // Or AppKit would take the program's arguments for documents to open.
    UserDefaults.standard.register(defaults: ["NSTreatUnknownArgumentsAsOpen": "NO"])
    let application = NSApplication.shared
    let delegate = ShellDelegate()
    application.delegate = delegate
    application.setActivationPolicy(.regular)
    withExtendedLifetime(delegate) { application.run() }
}
