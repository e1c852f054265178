# Each release writes this file anew, so changes made here do not last.
class Older < Formula
  desc "Older MCP server"
  homepage "https://github.com/Acme/older"
  version "0.1.0"

  depends_on :linux

  on_macos do
    on_arm do
      url "https://github.com/Acme/older/releases/download/v0.1.0/older_0.1.0_linux_amd64.tar.gz"
      sha256 "cfa45f4e627ed5102a47e47b094b308ff8a7464ed691cd67e306640f4404b623"
    end
    on_intel do
      url "https://github.com/Acme/older/releases/download/v0.1.0/older_0.1.0_linux_amd64.tar.gz"
      sha256 "cfa45f4e627ed5102a47e47b094b308ff8a7464ed691cd67e306640f4404b623"
    end
  end

  on_linux do
    depends_on arch: :x86_64

    on_arm do
      url "https://github.com/Acme/older/releases/download/v0.1.0/older_0.1.0_linux_amd64.tar.gz"
      sha256 "cfa45f4e627ed5102a47e47b094b308ff8a7464ed691cd67e306640f4404b623"
    end
    on_intel do
      url "https://github.com/Acme/older/releases/download/v0.1.0/older_0.1.0_linux_amd64.tar.gz"
      sha256 "cfa45f4e627ed5102a47e47b094b308ff8a7464ed691cd67e306640f4404b623"
    end
  end

  def install
    bin.install "older"
  end

  test do
    hello = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "brew", version: "1" } }
    IO.popen([(bin/"older").to_s], "r+") do |server|
      server.puts JSON.generate({ jsonrpc: "2.0", id: 1, method: "initialize", params: hello })
      reply = server.each_line.lazy.map { |line| JSON.parse(line) }.find { |message| message["id"] == 1 }
      assert_equal version.to_s, reply.dig("result", "serverInfo", "version").delete_prefix("v")
    end
  end
end
