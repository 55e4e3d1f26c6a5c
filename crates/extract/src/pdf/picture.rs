//! The pictures of a scanned page, put together as one grey image. Scanners cut a page into strips and layers.

use hayro_interpret::font::GlyphRun;
use hayro_interpret::hayro_syntax::page::Page as PdfPage;
use hayro_interpret::kurbo::{Affine, BezPath, Point, Rect};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageData, ImageDrawProps, InterpreterCache,
    InterpreterSettings, LumaData, Paint, SoftMask, TransformExt, interpret_page,
};

/// In pixels to the point: 300 to the inch. Finer scans are read no better.
const MAX_SCALE: f64 = 300.0 / 72.0;
const MAX_SIDE: f64 = 5000.0;

#[derive(Debug)]
pub(super) struct Picture {
    /// Pixels to the point.
    pub(super) scale: f64,
    width: usize,
    height: usize,
    pixels: Vec<u8>,
}

impl Picture {
    /// `density` is that of the page's finest picture, in pixels to the point.
    pub(super) fn of<'a>(page: &PdfPage<'a>, cache: &InterpreterCache<'a>, density: f64) -> Self {
        let (width, height) = page.render_dimensions();
        let (width, height) = (f64::from(width), f64::from(height));
        let scale = density.clamp(1.0, MAX_SCALE).min(MAX_SIDE / width.max(height));
        let bounds = Rect::new(0.0, 0.0, (width * scale).round().max(1.0), (height * scale).round().max(1.0));
        let (width, height) = (bounds.x1 as usize, bounds.y1 as usize);
        let mut picture = Self { scale, width, height, pixels: vec![u8::MAX; width * height] };
        let transform = Affine::scale(scale) * page.initial_transform(true).to_kurbo();
        let mut context = Context::new(transform, bounds, cache, page.xref(), InterpreterSettings::default());
        interpret_page(page, &mut context, &mut picture);
        picture
    }

    /// As a Netpbm file.
    pub(super) fn encoded(&self) -> Vec<u8> {
        [format!("P5\n{} {}\n255\n", self.width, self.height).as_bytes(), &self.pixels].concat()
    }

    /// `place` maps the unit square to the page, and `ink` gives the grey and the opacity at a point of that square.
    fn paint(&mut self, place: Affine, ink: impl Fn(Point) -> (u8, u8)) {
        let (area, back) = (place.transform_rect_bbox(Rect::new(0.0, 0.0, 1.0, 1.0)).expand(), place.inverse());
        for y in area.y0 as usize..self.height.min(area.y1 as usize) {
            for x in area.x0 as usize..self.width.min(area.x1 as usize) {
                let at = back * Point::new(x as f64 + 0.5, y as f64 + 0.5);
                if (0.0..1.0).contains(&at.x) && (0.0..1.0).contains(&at.y) {
                    let ((grey, opacity), pixel) = (ink(at), &mut self.pixels[y * self.width + x]);
                    let opacity = u16::from(opacity);
                    *pixel = ((u16::from(grey) * opacity + u16::from(*pixel) * (255 - opacity)) / 255) as u8;
                }
            }
        }
    }
}

/// The index of the pixel at a point of the unit square.
fn index(at: Point, width: u32, height: u32) -> usize {
    (at.y * f64::from(height)) as usize * width as usize + (at.x * f64::from(width)) as usize
}

fn sample(image: &LumaData, at: Point) -> u8 {
    image.data.get(index(at, image.width, image.height)).copied().unwrap_or(u8::MAX)
}

impl<'a> Device<'a> for Picture {
    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let place = props.transform * Affine::scale_non_uniform(image.width().into(), image.height().into());
        match image {
            Image::Stencil(stencil) => {
                let draw = |mask: LumaData, paint: &Paint<'a>| {
                    let grey = if let Paint::Color(colour) = paint { colour.to_rgba().to_rgba8()[1] } else { 0 };
                    self.paint(place, |at| (grey, sample(&mask, at)));
                };
                stencil.with_stencil(draw, None);
            }
            Image::Raster(raster) => {
                let draw = |colours: ImageData, mask: Option<LumaData>| {
                    // Green stands for brightness.
                    let grey = |at| match &colours {
                        ImageData::Luma(luma) => sample(luma, at),
                        ImageData::Rgb(rgb) => *rgb.data.get(3 * index(at, rgb.width, rgb.height) + 1).unwrap_or(&255),
                    };
                    self.paint(place, |at| (grey(at), mask.as_ref().map_or(u8::MAX, |mask| sample(mask, at))));
                };
                raster.with_rgba(draw, None);
            }
        }
    }

    fn draw_glyph_run(&mut self, _: &GlyphRun<'_, 'a>, _: DrawProps<'a>, _: &DrawMode) {}
    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}
    fn pop_clip(&mut self) {}
    fn pop_transparency_group(&mut self) {}
}
