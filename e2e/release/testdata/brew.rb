# ruby brew.rb FORMULA, in the folder of an unpacked archive.
# Stands in for as much of Homebrew as a formula of prebuilt archives uses: it runs
# the install and test blocks, and prints what the formula declares, as JSON.
require "fileutils"
require "json"
require "pathname"
require "timeout"

$found = { downloads: {}, assertions: 0 }

class Pathname
  def install(file)
    mkpath
    (file.is_a?(Hash) ? file : { file => file }).each do |from, to|
      FileUtils.mv(from, self/to)
      FileUtils.chmod(0o555, self/to)
    end
  end
end

class Formula
  class << self
    %i[desc homepage version license].each { |key| define_method(key) { |text| $found[key] = text } }
    %i[url sha256].each { |key| define_method(key) { |text| ($found[:downloads][@within.join(" ")] ||= {})[key] = text } }
    %w[macos linux arm intel].each do |name|
      define_method("on_#{name}") do |&block|
        (@within ||= []).push(name)
        block.call
        @within.pop
      end
    end

    def depends_on(*); end

    def test(&block)
      define_method(:run_test, &block)
    end
  end

  def bin
    Pathname.pwd/"prefix"/"bin"
  end

  def version
    $found[:version] || $found[:downloads].values.first[:url][%r{/releases/download/v?([\d.]+)/}, 1]
  end

  def assert_equal(want, got)
    $found[:assertions] += 1
    abort "got #{got.inspect}, want #{want.inspect}" unless want == got
  end
end

load ARGV[0]
formula = Object.const_get(File.basename(ARGV[0], ".rb").split(/[-_.]/).map(&:capitalize).join).new
formula.install
Timeout.timeout(120) { formula.run_test }
puts JSON.generate($found)
